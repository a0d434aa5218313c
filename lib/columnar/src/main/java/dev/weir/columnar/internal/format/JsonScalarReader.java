package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.batch.BooleanColumn;
import dev.weir.columnar.internal.batch.BytesColumn;
import dev.weir.columnar.internal.batch.Column;
import dev.weir.columnar.internal.text.Ascii;
import dev.weir.columnar.internal.text.Base64Text;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;

/** Reads a value as text: what a string holds, or the JSON of anything else. */
abstract class JsonScalarReader extends JsonReader {
  JsonScalarReader(Context context, Column column, String path) {
    super(context, column, path);
  }

  @Override
  final void readValue(int from, int to) {
    byte[] json = scanner.data();
    try {
      if (json[from] != '"') {
        convert(json, from, to, false);
      } else if (scanner.sawEscape()) {
        Bytes text = JsonStrings.unquote(json, from, to, context.scratch());
        convert(text.array(), 0, text.length(), true);
      } else {
        convert(json, from + 1, to - 1, true);
      }
    } catch (BadValueException reason) {
      throw misfit(reason.getMessage());
    }
  }

  /** Appends the value, or throws {@link BadValueException}. */
  abstract void convert(byte[] text, int from, int to, boolean quoted);

  /** Any value fits a STRING. */
  static final class OfString extends JsonScalarReader {
    private final BytesColumn column;

    OfString(Context context, Column column, String path) {
      super(context, column, path);
      this.column = (BytesColumn) column;
    }

    @Override
    void convert(byte[] text, int from, int to, boolean quoted) {
      if (quoted) {
        column.appendBytes(text, from, to);
      } else {
        column.appendBytes(JsonStrings.compact(text, from, to, context.scratch()));
      }
    }
  }

  static final class OfBytes extends JsonScalarReader {
    private final BytesColumn column;
    private final Bytes decoded = new Bytes();

    OfBytes(Context context, Column column, String path) {
      super(context, column, path);
      this.column = (BytesColumn) column;
    }

    @Override
    void convert(byte[] text, int from, int to, boolean quoted) {
      if (!quoted) {
        throw Ascii.bad(text, from, to, "is not a string of base64");
      }
      Base64Text.parse(text, from, to, decoded.clear());
      column.appendBytes(decoded);
    }
  }

  static final class OfBoolean extends JsonScalarReader {
    private final BooleanColumn column;

    OfBoolean(Context context, Column column, String path) {
      super(context, column, path);
      this.column = (BooleanColumn) column;
    }

    @Override
    void convert(byte[] text, int from, int to, boolean quoted) {
      boolean value = Ascii.spells(text, from, to, "true");
      if (!value && !Ascii.spells(text, from, to, "false")) {
        throw Ascii.bad(text, from, to, "is neither true nor false");
      }
      column.appendBoolean(value);
    }
  }
}
