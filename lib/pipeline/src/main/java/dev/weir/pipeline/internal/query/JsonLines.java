package dev.weir.pipeline.internal.query;

import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.format.JsonEncoder;
import dev.weir.columnar.internal.value.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Writes rows as JSON Lines, flushing after each batch so that a reader sees them as they come. */
final class JsonLines {
  private static final int BYTES_PER_WRITE = 64 << 10;

  private final OutputStream out;
  private final Bytes pending = new Bytes();

  JsonLines(OutputStream out) {
    this.out = out;
  }

  void write(Batch batch) {
    var encoder = new JsonEncoder(batch.schema());
    try {
      for (int row = 0; row < batch.size(); row++) {
        encoder.encode(batch, row, pending);
        pending.append((byte) '\n');
        if (pending.length() >= BYTES_PER_WRITE || row == batch.size() - 1) {
          out.write(pending.array(), 0, pending.length());
          pending.clear();
        }
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
