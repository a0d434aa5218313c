package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.text.Utf8;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import java.util.HexFormat;

/**
 * The grammar of JSON (RFC 8259) over one record. A method takes a position in {@link #data},
 * checks what is there, and returns the position after it, or throws {@link BadValueException}.
 */
final class JsonScanner {
  static final int MAX_DEPTH = 1000;
  static final int MAX_NUMBER_LENGTH = 1000;

  /** How many bytes can be read past the record's end, so that words need no check of their own. */
  static final int PADDING = 2 * Long.BYTES;

  /** What {@link #peek} gives at the record's end. */
  static final int END = Integer.MIN_VALUE;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final int BYTE_ORDER_MARK = 0xBFBBEF;

  private final Bytes padded = new Bytes();
  private byte[] data = {};
  private int start;
  private int end;
  private boolean sawEscape;

  /** Starts on a record, and returns where its value begins. */
  int open(byte[] source, int from, int to) {
    if (to <= source.length - PADDING) {
      data = source;
      start = from;
    } else {
      padded.clear().append(source, from, to).extend(PADDING);
      data = padded.array();
      start = 0;
    }
    end = start + (to - from);
    sawEscape = false;
    boolean marked = (Bytes.rawInt(data, start) & 0xffffff) == BYTE_ORDER_MARK && end - start >= 3;
    return skipSpace(marked ? start + 3 : start);
  }

  byte[] data() {
    return data;
  }

  int end() {
    return end;
  }

  /** Whether any string checked so far in this record has a backslash. */
  boolean sawEscape() {
    return sawEscape;
  }

  int peek(int at) {
    return at < end ? data[at] : END;
  }

  int skipSpace(int from) {
    int at = from;
    while (isSpace(peek(at))) {
      at++;
    }
    return at;
  }

  static boolean isSpace(int next) {
    return next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t');
  }

  /** Checks that only space follows the record's value. */
  void expectEnd(int from) {
    int at = skipSpace(from);
    if (at != end) {
      throw expected("the end of the record", at);
    }
  }

  /** The end of the value that starts here, inside this many objects and arrays. */
  int valueEnd(int at, int depth) {
    int first = peek(at);
    if (first == '"') {
      return stringEnd(at);
    }
    return isDigit(first) || first == '-' ? numberEnd(at) : rareValueEnd(at, depth);
  }

  /**
   * Where the first member of the object or array that opens here starts. If there is none, the
   * result is negative: the complement of the position after the closing bracket.
   */
  int firstMember(int open, char close) {
    int at = skipSpace(open + 1);
    return peek(at) == close ? ~(at + 1) : at;
  }

  /** As {@link #firstMember}, for the member after the one that ends here. */
  int nextMember(int previousEnd, char close) {
    int at = skipSpace(previousEnd);
    if (peek(at) == close) {
      return ~(at + 1);
    }
    if (peek(at) != ',') {
      throw expected("',' or '" + close + "'", at);
    }
    return skipSpace(at + 1);
  }

  int nameEnd(int at) {
    if (peek(at) != '"') {
      throw expected("a field name in double quotes", at);
    }
    return stringEnd(at);
  }

  /** Where the value of the field whose name ends here starts. */
  int afterColon(int nameEnd) {
    int at = skipSpace(nameEnd);
    if (peek(at) != ':') {
      throw expected("':'", at);
    }
    return skipSpace(at + 1);
  }

  private int rareValueEnd(int at, int depth) {
    return switch (peek(at)) {
      case '{' -> membersEnd(at, '}', depth + 1);
      case '[' -> membersEnd(at, ']', depth + 1);
      case 't' -> wordEnd(at, "true");
      case 'f' -> wordEnd(at, "false");
      case 'n' -> wordEnd(at, "null");
      default -> throw expected("a value", at);
    };
  }

  private int membersEnd(int open, char close, int depth) {
    if (depth > MAX_DEPTH) {
      throw new BadValueException(
          "the JSON nests deeper than the limit of " + MAX_DEPTH + " levels at " + place(open));
    }
    int at = firstMember(open, close);
    while (at >= 0) {
      at = nextMember(valueEnd(close == '}' ? afterColon(nameEnd(at)) : at, depth), close);
    }
    return ~at;
  }

  private int wordEnd(int at, String word) {
    for (int i = 1; i < word.length(); i++) {
      if (peek(at + i) != word.charAt(i)) {
        throw expected("the rest of '" + word + "'", at + i);
      }
    }
    return at + word.length();
  }

  private int stringEnd(int quote) {
    int at = plainEnd(quote + 1);
    while (peek(at) != '"') {
      at = plainEnd(specialEnd(at));
    }
    return at + 1;
  }

  /** The next quote, backslash, control character or byte outside ASCII, or the record's end. */
  private int plainEnd(int from) {
    for (int at = from; at < end; at += Long.BYTES) {
      long word = Bytes.rawLong(data, at);
      // Each term sets the high bit of the first such byte. Later bytes do not matter.
      long quotes = (word ^ ('"' * EACH_BYTE)) - EACH_BYTE;
      long backslashes = (word ^ ('\\' * EACH_BYTE)) - EACH_BYTE;
      long special = (quotes | backslashes | (word - ' ' * EACH_BYTE) | word) & HIGH_BITS;
      if (special != 0) {
        return at + (Long.numberOfTrailingZeros(special) >>> 3);
      }
    }
    return end;
  }

  private int specialEnd(int at) {
    int next = peek(at);
    if (next == '\\') {
      return escapeEnd(at);
    }
    if (next >= 0 || next == END) {
      throw expected(next == END ? "a closing quote" : "a closing quote or an escape", at);
    }
    int codePoint = Utf8.codePointAt(data, at, end);
    if (codePoint < 0) {
      throw expected("text in UTF-8", at);
    }
    return at + Utf8.length(codePoint);
  }

  private int escapeEnd(int backslash) {
    sawEscape = true;
    int letter = peek(backslash + 1);
    if (letter != 'u') {
      if (JsonStrings.unescaped(letter) < 0) {
        throw expected("an escape such as \\n or \\\\", backslash + 1);
      }
      return backslash + 2;
    }
    for (int at = backslash + 2; at < backslash + 6; at++) {
      if (!HexFormat.isHexDigit(peek(at))) {
        throw expected("a hex digit", at);
      }
    }
    return backslash + 6;
  }

  private int numberEnd(int from) {
    int at = data[from] == '-' ? from + 1 : from;
    at = peek(at) == '0' ? at + 1 : digitsEnd(at);
    if (peek(at) == '.') {
      at = digitsEnd(at + 1);
    }
    if ((peek(at) | 0x20) == 'e') {
      at = digitsEnd(peek(at + 1) == '-' || peek(at + 1) == '+' ? at + 2 : at + 1);
    }
    if (at - from > MAX_NUMBER_LENGTH) {
      throw new BadValueException(
          "the number at %s has %d characters, above the limit of %d"
              .formatted(place(from), at - from, MAX_NUMBER_LENGTH));
    }
    return at;
  }

  private int digitsEnd(int from) {
    int at = from;
    long others;
    do {
      long word = Bytes.rawLong(data, at);
      others = ((word - '0' * EACH_BYTE) | (word + (0x7f - '9') * EACH_BYTE)) & HIGH_BITS;
      at += Long.numberOfTrailingZeros(others) >>> 3;
    } while (others == 0 && at < end);
    at = Math.min(at, end);
    if (at == from) {
      throw expected("a digit", at);
    }
    return at;
  }

  private static boolean isDigit(int next) {
    return next >= '0' && next <= '9';
  }

  private BadValueException expected(String what, int at) {
    int next = peek(at);
    String found =
        next == END
            ? "the end of the record"
            : next >= ' ' && next < 0x7f
                ? "'" + (char) next + "'"
                : "the byte 0x" + HexFormat.of().toHexDigits((byte) next);
    return new BadValueException(
        "the value is not JSON: expected " + what + " at " + place(at) + ", but found " + found);
  }

  /** Counted from 1, as editors count columns. */
  private String place(int at) {
    return "byte " + (Math.min(at, end) - start + 1);
  }
}
