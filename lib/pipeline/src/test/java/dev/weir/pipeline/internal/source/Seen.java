package dev.weir.pipeline.internal.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.ByteBatch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.internals.ByteUtils;

/** All that a reader can see of a record, with one character for each byte. */
public record Seen(
    int partition, long offset, long timestamp, String key, String value, List<String> headers) {

  public static Seen of(
      int partition, long offset, long timestamp, byte[] key, byte[] value, Header[] headers) {
    return new Seen(
        partition,
        offset,
        timestamp,
        text(key),
        text(value),
        Arrays.stream(headers).map(header -> header.key() + "=" + text(header.value())).toList());
  }

  public static List<Seen> in(ByteBatch batch) {
    assertThat(batch.size()).isLessThanOrEqualTo(Batch.PREFERRED_SIZE);
    var records = new ArrayList<Seen>();
    for (int i = 0; i < batch.size(); i++) {
      records.add(
          new Seen(
              batch.partition(),
              batch.offset(i),
              batch.timestamp(i),
              text(batch.data(), batch.keyStart(i), batch.keyLength(i)),
              text(batch.data(), batch.valueStart(i), batch.valueLength(i)),
              headers(
                  ByteBuffer.wrap(batch.data(), batch.headersStart(i), batch.headersLength(i)))));
    }
    return records;
  }

  private static List<String> headers(ByteBuffer block) {
    var headers = new ArrayList<String>();
    for (int left = ByteUtils.readVarint(block); left > 0; left--) {
      headers.add(new String(field(block), UTF_8) + "=" + text(field(block)));
    }
    assertThat(block.remaining()).isZero();
    return headers;
  }

  private static byte[] field(ByteBuffer block) {
    int length = ByteUtils.readVarint(block);
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    block.get(bytes);
    return bytes;
  }

  private static String text(byte[] bytes) {
    return bytes == null ? null : text(bytes, 0, bytes.length);
  }

  private static String text(byte[] data, int start, int length) {
    return length == -1 ? null : new String(data, start, length, ISO_8859_1);
  }
}
