package dev.weir.columnar.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.ArrowMemory;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.ByteBatch;
import dev.weir.columnar.internal.batch.ByteBatchBuilder;
import dev.weir.columnar.internal.batch.Problems;
import dev.weir.columnar.internal.format.ValueFormat.EpochUnit;
import dev.weir.columnar.internal.value.BadValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All that a decoder made of some records, by record number. Making it fails on an Arrow leak. */
final class Decoded implements Problems {
  static final ValueFormat DECLARED = new ValueFormat.Json(EpochUnit.MILLIS, false);
  static final ValueFormat INFERRED = new ValueFormat.Json(EpochUnit.MILLIS, true);

  final Map<Integer, List<Object>> rows = new TreeMap<>();
  final Map<Integer, BadValueException> bad = new TreeMap<>();
  final List<String> warnings = new ArrayList<>();

  static Decoded of(ValueFormat format, DataType.Row columns, String... values) {
    return of(
        format,
        columns,
        Stream.of(values).map(value -> value == null ? null : value.getBytes(UTF_8)).toList());
  }

  static Decoded of(ValueFormat format, DataType.Row columns, List<byte[]> values) {
    var builder = new ByteBatchBuilder().reset("topic", 0);
    values.forEach(value -> builder.add(0, 0, null, value));
    ByteBatch records = builder.build();
    // Leaves no room to read past the last record.
    records.setData(Arrays.copyOf(records.data(), Math.max(0, builder.byteCount() - 1)));
    return of(format, columns, records);
  }

  static Decoded of(ValueFormat format, DataType.Row columns, ByteBatch records) {
    var decoded = new Decoded();
    try (var allocator = ArrowMemory.newAllocator();
        var decoder = RecordDecoder.of(format, columns, allocator, decoded)) {
      // The second pass shows whatever the first one leaves behind.
      decoder.decode(records);
      Batch batch = decoder.decode(records);
      for (int row = 0; row < batch.size(); row++) {
        decoded.rows.put(batch.origin(row), batch.row(row));
      }
    }
    return decoded;
  }

  @Override
  public boolean badRecord(int record, BadValueException reason) {
    bad.put(record, reason);
    return true;
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }
}
