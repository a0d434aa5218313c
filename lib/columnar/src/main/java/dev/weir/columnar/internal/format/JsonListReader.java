package dev.weir.columnar.internal.format;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.ListColumn;
import dev.weir.columnar.internal.batch.StructColumn;
import org.jspecify.annotations.Nullable;

/** Reads an array into an ARRAY, or an object into a MAP. */
final class JsonListReader extends JsonReader {
  private final ListColumn column;
  private final @Nullable JsonReader keys;
  private final JsonReader values;

  JsonListReader(Context context, ListColumn column, String path) {
    super(context, column, path);
    this.column = column;
    if (column.type().kind() == DataType.Kind.MAP) {
      var entries = (StructColumn) column.elements();
      keys = JsonReader.of(context, entries.field(0), path + "[key]");
      values = JsonReader.of(context, entries.field(1), path + "[]");
    } else {
      keys = null;
      values = JsonReader.of(context, column.elements(), path + "[]");
    }
  }

  @Override
  void readValue(int from, int to) {
    if (scanner.peek(from) != (keys == null ? '[' : '{')) {
      throw wrongKind(from, to);
    }
    char close = keys == null ? ']' : '}';
    int at = scanner.firstMember(from, close);
    while (at >= 0) {
      if (keys != null) {
        int nameEnd = scanner.nameEnd(at);
        keys.read(at, nameEnd);
        at = scanner.afterColon(nameEnd);
      }
      int end = scanner.valueEnd(at, 1);
      values.read(at, end);
      if (keys != null) {
        ((StructColumn) column.elements()).endRow();
      }
      at = scanner.nextMember(end, close);
    }
    column.endRow();
  }
}
