package dev.weir.columnar.internal.kernel;

import dev.weir.columnar.internal.batch.BytesColumn;
import dev.weir.columnar.internal.batch.Cell;
import dev.weir.columnar.internal.batch.ListColumn;
import dev.weir.columnar.internal.batch.StructColumn;
import dev.weir.columnar.internal.expression.Scratch;
import dev.weir.columnar.internal.value.Bytes;
import org.jspecify.annotations.Nullable;

/** Look-ups in an ARRAY or a MAP. What is not there is null. */
public final class Containers {
  private Containers() {}

  public static int cardinality(Cell container) {
    var list = (ListColumn) container.column();
    return list.end(container.row()) - list.start(container.row());
  }

  /** The index counts from 1. */
  public static @Nullable Cell item(Cell array, long index, @Scratch Cell element) {
    if (index < 1 || index > cardinality(array)) {
      return null;
    }
    var list = (ListColumn) array.column();
    return element.pointAt(list.elements(), list.start(array.row()) + (int) index - 1);
  }

  public static @Nullable Cell item(
      Cell map, Bytes key, @Scratch Bytes candidate, @Scratch Cell value) {
    var list = (ListColumn) map.column();
    var entries = (StructColumn) list.elements();
    var keys = (BytesColumn) entries.field(0);
    for (int entry = list.end(map.row()) - 1; entry >= list.start(map.row()); entry--) {
      if (keys.length(entry) == key.length()
          && Bytes.compare(keys.getBytes(entry, candidate), key) == 0) {
        return value.pointAt(entries.field(1), entry);
      }
    }
    return null;
  }
}
