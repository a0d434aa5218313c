package dev.weir.columnar.internal.format;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.MetadataColumn;
import dev.weir.columnar.internal.format.ValueFormat.TextReason;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import dev.weir.core.WeirException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds columns that hold every JSON object it has been given. Each new object can only widen them.
 * One thread uses it.
 */
public final class JsonSchemaInference {
  /** More different fields at the top of the records are refused. */
  public static final int MAX_COLUMNS = 1000;

  /** A nested object with more different keys is a MAP. */
  public static final int MAX_ROW_FIELDS = 200;

  /** Once there are this many nested fields in all, an object with a new key is a MAP. */
  public static final int MAX_NESTED_FIELDS = 10_000;

  /** A longer name is refused at the top, and makes a nested object a MAP. */
  public static final int MAX_NAME_LENGTH = 1000;

  /** Objects and arrays further down in a column are STRING. */
  public static final int MAX_DEPTH = 16;

  private final JsonScanner scanner = new JsonScanner();
  private final Bytes scratch = new Bytes();
  private final Map<String, Shape> columns = new LinkedHashMap<>();
  private int nestedFields;
  private int objects;

  /**
   * Takes one record's value. One that is no well-formed JSON object is ignored.
   *
   * @throws WeirException if the object goes beyond {@link #MAX_COLUMNS} or {@link
   *     #MAX_NAME_LENGTH}
   */
  public void add(byte[] data, int from, int to) {
    if (to <= from || to - from > RecordDecoder.MAX_VALUE_BYTES) {
      return;
    }
    int open = scanner.open(data, from, to);
    if (scanner.peek(open) != '{') {
      return;
    }
    try {
      scanner.expectEnd(scanner.valueEnd(open, 0));
    } catch (BadValueException malformed) {
      // The decoder reports it, with its offset.
      return;
    }
    addMembers(null, open, 0);
    objects++;
  }

  /** The columns in the order of their first appearance, with {@link MetadataColumn} escapes. */
  public DataType.Row schema() {
    return new DataType.Row(
        columns.entrySet().stream()
            .map(
                column ->
                    DataType.field(
                        MetadataColumn.escape(column.getKey()), column.getValue().type()))
            .toList());
  }

  /** How many objects have been taken. */
  public int objects() {
    return objects;
  }

  /** The format in which {@link #schema} is read. */
  public ValueFormat.Json format() {
    Map<String, TextReason> textFields = new HashMap<>();
    columns.forEach((name, shape) -> shape.addTextFields(name, textFields));
    return new ValueFormat.Json(ValueFormat.EpochUnit.MILLIS, true, Map.copyOf(textFields));
  }

  /**
   * Adds the members of an object or array, or with no parent the record's, and returns its end.
   */
  private int addMembers(@Nullable Shape parent, int open, int depth) {
    char close = scanner.peek(open) == '{' ? '}' : ']';
    int at = scanner.firstMember(open, close);
    while (at >= 0) {
      String name = "";
      if (close == '}') {
        int nameEnd = scanner.nameEnd(at);
        name = JsonStrings.unquote(scanner.data(), at, nameEnd, scratch).toString();
        at = scanner.afterColon(nameEnd);
      }
      Shape member = parent == null ? column(name) : parent.member(name);
      at = scanner.nextMember(addValue(member, at, depth), close);
    }
    return ~at;
  }

  private int addValue(Shape shape, int at, int depth) {
    int first = scanner.peek(at);
    if (first == '{' || first == '[') {
      shape.widen(depth == MAX_DEPTH ? Form.TEXT : first == '{' ? Form.ROW : Form.ARRAY);
      return shape.form == Form.TEXT ? scanner.valueEnd(at, 0) : addMembers(shape, at, depth + 1);
    }
    int end = scanner.valueEnd(at, 0);
    if (first != 'n') {
      shape.widen(Form.SCALAR);
      shape.scalars.add(scanner.data(), at, end, scratch);
    }
    return end;
  }

  private Shape column(String name) {
    boolean tooMany = columns.size() == MAX_COLUMNS && !columns.containsKey(name);
    if (tooMany || name.length() > MAX_NAME_LENGTH) {
      throw new WeirException(
          (tooMany
                  ? "The records have more than " + MAX_COLUMNS + " different fields"
                  : "A field's name has more than " + MAX_NAME_LENGTH + " characters")
              + ", the limit for inferred columns. Declare the ones you need with CREATE TABLE.");
    }
    return columns.computeIfAbsent(name, unused -> new Shape());
  }

  private enum Form {
    NULL,
    SCALAR,
    ARRAY,
    ROW,
    MAP,
    /** Values with no type in common, kept as their text. */
    TEXT
  }

  /** What has been seen at one place in the records. */
  private final class Shape {
    private Form form = Form.NULL;
    private final ScalarInference scalars = new ScalarInference();
    private final Map<String, Shape> fields = new LinkedHashMap<>();

    /** The elements of an ARRAY or the values of a MAP. */
    private @Nullable Shape elements;

    void widen(Form seen) {
      if (form == Form.NULL) {
        form = seen;
      } else if (form == Form.ROW && seen == Form.MAP) {
        becomeMap();
      } else if (seen != form && seen != Form.NULL && !(form == Form.MAP && seen == Form.ROW)) {
        dropMembers();
        form = Form.TEXT;
      }
    }

    Shape member(String name) {
      if (form == Form.ROW && !fields.containsKey(name)) {
        if (fields.size() < MAX_ROW_FIELDS
            && nestedFields < MAX_NESTED_FIELDS
            && name.length() <= MAX_NAME_LENGTH) {
          fields.put(name, new Shape());
          nestedFields++;
        } else {
          becomeMap();
        }
      }
      Shape field = fields.get(name);
      return field == null ? elements() : field;
    }

    DataType type() {
      return switch (form) {
        case NULL, TEXT -> DataType.STRING;
        case SCALAR -> scalars.type();
        case ARRAY -> DataType.array(elements().type());
        case MAP -> new DataType.MapOf(DataType.STRING, elements().type());
        // A ROW with no fields would hide whatever later objects hold.
        case ROW ->
            fields.isEmpty()
                ? DataType.STRING
                : new DataType.Row(
                    fields.entrySet().stream()
                        .map(field -> DataType.field(field.getKey(), field.getValue().type()))
                        .toList());
      };
    }

    void addTextFields(String path, Map<String, TextReason> into) {
      if (form == Form.ARRAY || form == Form.MAP) {
        elements().addTextFields(path + "[]", into);
      } else if (form == Form.ROW && !fields.isEmpty()) {
        fields.forEach((name, field) -> field.addTextFields(path + "." + name, into));
      } else if (type().equals(DataType.STRING)) {
        TextReason reason =
            form == Form.NULL
                ? TextReason.ONLY_NULL
                : scalars.mixesNumbersAndText() ? TextReason.SOME_NUMBERS : TextReason.TEXT;
        // Names with dots can give two fields one path.
        into.merge(path, reason, (one, other) -> TextReason.TEXT);
      }
    }

    private Shape elements() {
      if (elements == null) {
        elements = new Shape();
      }
      return elements;
    }

    private void becomeMap() {
      form = Form.MAP;
      nestedFields -= fields.size();
      fields.values().forEach(elements()::absorb);
      fields.clear();
    }

    /** Widens this by all that another has seen. The other is used up. */
    private void absorb(Shape other) {
      widen(other.form);
      if (form == Form.TEXT) {
        other.dropMembers();
        return;
      }
      scalars.addAll(other.scalars);
      nestedFields -= other.fields.size();
      other.fields.forEach((name, field) -> member(name).absorb(field));
      if (other.elements != null) {
        elements().absorb(other.elements);
      }
    }

    private void dropMembers() {
      nestedFields -= fields.size();
      fields.values().forEach(Shape::dropMembers);
      fields.clear();
      if (elements != null) {
        elements.dropMembers();
        elements = null;
      }
    }
  }
}
