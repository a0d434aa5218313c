package dev.weir.pipeline.internal.source.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.WeirException;
import dev.weir.pipeline.internal.source.Cursor;
import dev.weir.pipeline.internal.source.OffsetRange;
import dev.weir.pipeline.internal.source.Seen;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Logs that a broker cannot be made to write on demand, built with Kafka's own writer. */
class UnpackerTest {
  private static final SimpleRecord RECORD = new SimpleRecord(5, new byte[3], new byte[40]);

  @Property(tries = 60, seed = "7")
  void anyRangeOfAnyLogCutAnywhere(@ForAll long seed) {
    var random = new Random(seed);
    ByteBuffer log = ByteBuffer.allocate(16 << 20);
    var written = new ArrayList<Seen>();
    long next = 0;
    for (int batch = 0; batch < 8; batch++) {
      next = appendBatch(log, next + random.nextInt(3), random, written);
    }
    log.flip();
    long start = random.nextLong(next / 2 + 1);
    long end = random.nextLong(start, next + 1);

    var cursor = cursor(start, end);
    var seen = new ArrayList<Seen>();
    while (!cursor.finished()) {
      seen.addAll(
          unpack(new Chunk(cursor, cursor.position(), fetch(log, cursor, random), List.of())));
    }
    assertThat(seen)
        .isEqualTo(
            written.stream().filter(one -> one.offset() >= start && one.offset() < end).toList());
  }

  @Property(tries = 500, seed = "7")
  void damageUnderAValidChecksumNeverEscapesAsAnotherError(@ForAll long seed) {
    var random = new Random(seed);
    ByteBuffer batch = MemoryRecords.withRecords(codec(random), RECORD, RECORD, RECORD).buffer();
    for (int i = 0; i < 3; i++) {
      batch.put(random.nextInt(57, batch.limit()), (byte) random.nextInt());
    }
    var crc = new CRC32C();
    crc.update(batch.slice(21, batch.limit() - 21));
    batch.putInt(17, (int) crc.getValue());

    try {
      var unpacker = new Unpacker();
      assertThat(unpacker.next(chunk(batch)).size()).isLessThanOrEqualTo(3);
    } catch (WeirException e) {
      assertThat(e).hasMessageContaining("offset 0 of topic 'bids' partition 2 is corrupt");
    }
  }

  @Example
  void oldFormatsAreRefusedByName() {
    for (byte format = 0; format < 2; format++) {
      assertThat(
              chunk(MemoryRecords.withRecords(format, Compression.NONE, RECORD).buffer()).defect())
          .hasMessageContainingAll("message format v" + format, "--source consumer");
    }
  }

  @Example
  void inflationHasALimit() {
    var huge = new SimpleRecord(new byte[RecordBytes.LARGEST_INFLATED_BATCH]);
    Chunk chunk = chunk(MemoryRecords.withRecords(Compression.zstd().build(), huge).buffer());

    assertThatThrownBy(() -> unpack(chunk)).hasMessageContaining("more than the limit of 128 MiB");
    assertThat(chunk.cursor().position()).isZero();
  }

  /** An empty batch, a few records, more than one output's count, or more than its bytes. */
  private static long appendBatch(ByteBuffer log, long base, Random random, List<Seen> written) {
    int shape = random.nextInt(12);
    if (shape == 0) {
      DefaultRecordBatch.writeEmptyHeader(
          log,
          (byte) 2,
          1,
          (short) 0,
          0,
          base,
          base + 4,
          0,
          TimestampType.CREATE_TIME,
          1,
          false,
          false);
      return base + 5;
    }
    int count = shape == 1 ? 5_000 : 1 + random.nextInt(8);
    var batch =
        MemoryRecords.builder(
            ByteBuffer.allocate(1024), codec(random), TimestampType.CREATE_TIME, base);
    long offset = base;
    for (int i = 0; i < count; i++) {
      offset += 1 + random.nextInt(2);
      long timestamp = random.nextLong(1L << 50);
      byte[] value = new byte[shape == 2 ? 220_000 : random.nextInt(20)];
      random.nextBytes(value);
      batch.appendWithOffset(offset, timestamp, null, value);
      written.add(Seen.of(2, offset, timestamp, null, value, new Header[0]));
    }
    log.put(batch.build().buffer());
    return offset + 1;
  }

  /** Like a broker: from the batch that holds the position, whole, and then some bytes more. */
  private static ByteBuffer fetch(ByteBuffer log, Cursor cursor, Random random) {
    int from = 0;
    for (var batch : MemoryRecords.readableRecords(log).batches()) {
      if (batch.nextOffset() > cursor.position()) {
        int more = random.nextInt(random.nextBoolean() ? 100 : 4 << 20);
        return log.slice(from, Math.min(log.limit() - from, batch.sizeInBytes() + more));
      }
      from += batch.sizeInBytes();
    }
    throw new AssertionError("Fetched past the end of the log");
  }

  private static Compression codec(Random random) {
    return Compression.of(CompressionType.forId(random.nextBoolean() ? 0 : random.nextInt(5)))
        .build();
  }

  private static Cursor cursor(long start, long end) {
    return new Cursor(new OffsetRange(new TopicPartition("bids", 2), start, end), Uuid.ZERO_UUID);
  }

  private static Chunk chunk(ByteBuffer batches) {
    return new Chunk(cursor(0, Long.MAX_VALUE), 0, batches, List.of());
  }

  private static List<Seen> unpack(Chunk chunk) {
    assertThat(chunk.defect()).isNull();
    var unpacker = new Unpacker();
    var seen = new ArrayList<Seen>();
    do {
      seen.addAll(Seen.in(unpacker.next(chunk)));
    } while (!unpacker.isDone(chunk));
    return seen;
  }
}
