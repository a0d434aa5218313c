package dev.weir.columnar.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.columnar.internal.value.Bytes;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Fills a {@link ByteBatch} by copying records that already exist as objects. */
public final class ByteBatchBuilder {
  private final ByteBatch batch = new ByteBatch();
  private final Bytes data = new Bytes();

  /** Starts again. The batch that {@link #build} gave before is no longer valid. */
  public ByteBatchBuilder reset(String topic, int partition) {
    batch.reset(topic, partition);
    data.clear();
    return this;
  }

  public ByteBatchBuilder add(
      long offset,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      Header... headers) {
    int keyStart = copy(key);
    int valueStart = copy(value);
    int headersStart = data.length();
    appendVarint(headers.length);
    for (Header header : headers) {
      appendWithLength(header.key().getBytes(UTF_8));
      appendWithLength(header.value());
    }
    batch.add(
        offset,
        timestamp,
        keyStart,
        lengthOf(key),
        valueStart,
        lengthOf(value),
        headersStart,
        data.length() - headersStart);
    return this;
  }

  /** The bytes copied since the last reset. */
  public int byteCount() {
    return data.length();
  }

  public ByteBatch build() {
    batch.setData(data.array());
    return batch;
  }

  private static int lengthOf(byte @Nullable [] bytes) {
    return bytes == null ? -1 : bytes.length;
  }

  private int copy(byte @Nullable [] bytes) {
    int start = data.length();
    if (bytes != null) {
      data.append(bytes, 0, bytes.length);
    }
    return start;
  }

  private void appendWithLength(byte @Nullable [] bytes) {
    appendVarint(lengthOf(bytes));
    copy(bytes);
  }

  private void appendVarint(int value) {
    int zigzag = (value << 1) ^ (value >> 31);
    for (; (zigzag & ~0x7f) != 0; zigzag >>>= 7) {
      data.append((byte) (zigzag | 0x80));
    }
    data.append((byte) zigzag);
  }
}
