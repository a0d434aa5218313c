package dev.weir.pipeline.internal.query;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.ByteBatch;
import dev.weir.columnar.internal.format.JsonSchemaInference;
import dev.weir.columnar.internal.format.ValueFormat;
import dev.weir.pipeline.internal.plan.Table;
import dev.weir.pipeline.internal.source.OffsetRange;
import java.util.List;
import java.util.function.Consumer;

/** The columns of one topic, inferred from some of its records. */
final class TopicSample {
  /**
   * A topic up to this size is sampled whole, and a larger one this far while types are unknown.
   */
  static final long MOST_RECORDS = 100_000;

  /** Taken from each end of a larger topic, since the oldest and newest records differ most. */
  static final long RECORDS_PER_END = 5_000;

  private static final long MOST_BYTES_PER_READ = 16 << 20;

  private final String topic;
  private final JsonSchemaInference inference = new JsonSchemaInference();
  private long values;
  private long recordsLeft;
  private long bytesLeft;

  private TopicSample(String topic) {
    this.topic = topic;
  }

  static TopicSample take(String topic, TopicReader reader, Consumer<String> warnings) {
    var sample = new TopicSample(topic);
    List<OffsetRange> all = reader.ranges(topic);
    boolean isSmall = TopicReader.span(all) <= MOST_RECORDS;
    if (!isSmall || !sample.read(reader, all)) {
      long each = Math.max(1, RECORDS_PER_END / all.size());
      sample.read(reader, all.stream().map(range -> head(range, each)).toList());
      sample.read(reader, all.stream().map(range -> tail(range, each)).toList());
    }
    // Both ends can be nulls, or offsets whose records were compacted away or aborted.
    if (!isSmall && (sample.inference.hasUntypedField() || sample.inference.objects() == 0)) {
      sample.read(reader, all);
    }
    if (sample.inference.objects() == 0) {
      warnings.accept(
          sample.values == 0
              ? "Topic '"
                  + topic
                  + "' has no values to infer columns from. CREATE TABLE can declare them."
              : "The values of topic '"
                  + topic
                  + "' are not JSON objects, so each is one column, __value.");
    }
    return sample;
  }

  Table table() {
    return inference.objects() == 0
        ? new Table(topic, new ValueFormat.Raw(), DataType.row())
        : new Table(
            topic, new ValueFormat.Json(ValueFormat.EpochUnit.MILLIS, true), inference.schema());
  }

  /** Adds one more record, and tells whether that changed the columns. */
  boolean widen(ByteBatch records, int record) {
    DataType.Row before = inference.schema();
    add(records, record);
    return !inference.schema().equals(before);
  }

  /** Tells whether it got to the end of the ranges. */
  private boolean read(TopicReader reader, List<OffsetRange> ranges) {
    recordsLeft = MOST_RECORDS + 1;
    bytesLeft = MOST_BYTES_PER_READ;
    reader.read(ranges, this::addAll, progress -> {});
    return hasRoom();
  }

  private boolean addAll(ByteBatch records) {
    for (int record = 0; record < records.size(); record++) {
      add(records, record);
      bytesLeft -= Math.max(0, records.valueLength(record));
    }
    recordsLeft -= records.size();
    return hasRoom();
  }

  private boolean hasRoom() {
    return recordsLeft > 0 && bytesLeft > 0;
  }

  private void add(ByteBatch records, int record) {
    if (records.valueLength(record) >= 0) {
      int start = records.valueStart(record);
      inference.add(records.data(), start, start + records.valueLength(record));
      values++;
    }
  }

  private static OffsetRange head(OffsetRange range, long count) {
    return new OffsetRange(
        range.partition(), range.start(), Math.min(range.end(), range.start() + count));
  }

  private static OffsetRange tail(OffsetRange range, long count) {
    return new OffsetRange(
        range.partition(), Math.max(range.start(), range.end() - count), range.end());
  }
}
