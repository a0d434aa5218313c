package dev.weir.pipeline.internal.source.fetch;

import dev.weir.core.WeirException;
import dev.weir.pipeline.internal.source.Cursor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/** The records of several batches, copied or inflated into one array that stays in the cache. */
final class RecordBytes {
  static final int LARGEST_INFLATED_BATCH = 128 << 20;

  /** Spare bytes after the last, so that a run of varints needs one check of bounds, after it. */
  private static final int PADDING = 32;

  private static final int FIRST_CAPACITY = 64 << 10;
  private static final int LARGEST_KEPT = 8 << 20;

  private final BufferSupplier codecBuffers = BufferSupplier.create();
  private byte[] array = new byte[FIRST_CAPACITY];
  private int length;

  byte[] array() {
    return array;
  }

  int length() {
    return length;
  }

  void clear() {
    length = 0;
    if (array.length > LARGEST_KEPT) {
      array = new byte[FIRST_CAPACITY];
    }
  }

  void append(Cursor cursor, BatchHeader batch) {
    ByteBuffer records = batch.records();
    if (batch.codec() == CompressionType.NONE.id) {
      int count = records.remaining();
      reserve(count);
      records.get(array, length, count);
      length += count;
      return;
    }
    try (InputStream in =
        Compression.of(CompressionType.forId(batch.codec()))
            .build()
            .wrapForInput(records.slice(), (byte) BatchHeader.FORMAT, codecBuffers)) {
      if (!inflate(in)) {
        throw BadBatches.tooLarge(cursor, batch.baseOffset(), LARGEST_INFLATED_BATCH);
      }
    } catch (WeirException | VirtualMachineError | LinkageError e) {
      throw e;
    } catch (IOException | RuntimeException | Error e) {
      // Each codec has its own way to fail, and Snappy's is an Error.
      throw BadBatches.corrupt(
          cursor, batch.baseOffset(), "it cannot be decompressed (" + e.getMessage() + ")");
    }
  }

  /** Returns false as soon as the limit is passed. */
  private boolean inflate(InputStream in) throws IOException {
    int limit = length + LARGEST_INFLATED_BATCH;
    while (length <= limit) {
      reserve(1);
      int count = in.read(array, length, array.length - PADDING - length);
      if (count < 0) {
        return true;
      }
      length += count;
    }
    return false;
  }

  private void reserve(int count) {
    int needed = Math.addExact(length + PADDING, count);
    if (needed > array.length) {
      array = Arrays.copyOf(array, Math.max(needed, array.length + array.length / 2));
    }
  }
}
