package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.batch.StructColumn;
import dev.weir.columnar.internal.value.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object into a ROW. Records of one topic mostly repeat their fields' order and spelling,
 * so it remembers what followed each name, and compares bytes where it would parse and look up.
 */
final class JsonRowReader extends JsonReader {
  /** Names that share a slot only cost each other a wrong guess. */
  private static final int SLOT_BITS = 9;

  private final StructColumn column;
  private final JsonReader[] readers;
  private final FieldNames names;

  /** For each field, then for all that are not wanted: where its value lies in this object. */
  private final Place[] places;

  private final Guess firstGuess = new Guess();
  private final @Nullable Name[] recentNames = new Name[1 << SLOT_BITS];

  /** Counts objects, so that places need no clearing. */
  private long object;

  JsonRowReader(Context context, StructColumn column, String path, List<String> fieldNames) {
    super(context, column, path);
    this.column = column;
    // Inference gives each spelling its own column, and this query may not have asked for it.
    names = new FieldNames(fieldNames, /* anyCase= */ !context.format().inferred());
    readers = new JsonReader[fieldNames.size()];
    places = new Place[readers.length + 1];
    for (int i = 0; i < readers.length; i++) {
      String fieldPath = (path.isEmpty() ? "" : path + ".") + fieldNames.get(i);
      readers[i] = JsonReader.of(context, column.field(i), fieldPath);
      places[i] = new Place();
    }
    places[readers.length] = new Place();
  }

  @Override
  void readValue(int from, int to) {
    if (scanner.peek(from) != '{') {
      throw wrongKind(from, to);
    }
    locateFields(from);
    appendFields();
  }

  /** Checks the object that opens here, notes where its fields lie, and returns its end. */
  int locateFields(int open) {
    object++;
    Guess guess = firstGuess;
    int at = open;
    while (true) {
      int valueStart;
      if (guess.matches(scanner.data(), at, scanner.end())) {
        valueStart = scanner.skipSpace(at + guess.length);
      } else {
        int name = at == open ? scanner.firstMember(at, '}') : scanner.nextMember(at, '}');
        if (name < 0) {
          return ~name;
        }
        valueStart = learn(guess, at, name);
      }
      at = scanner.valueEnd(valueStart, 1);
      guess.place.note(object, valueStart, at, guess.exact);
      guess = guess.next;
    }
  }

  /** Appends the fields that {@link #locateFields} found, and null for the others. */
  void appendFields() {
    for (int i = 0; i < readers.length; i++) {
      Place place = places[i];
      if (place.object == object) {
        readers[i].read(place.from, place.to);
      } else {
        column.field(i).appendNull();
      }
    }
    column.endRow();
  }

  /** Makes the guess fit the field that came instead, and returns where its value starts. */
  private int learn(Guess guess, int previousEnd, int nameStart) {
    int nameEnd = scanner.nameEnd(nameStart);
    int valueStart = scanner.afterColon(nameEnd);
    Name name = lookUp(scanner.data(), nameStart, nameEnd);
    guess.place = name.place;
    guess.exact = name.exact;
    guess.next = name.next;
    guess.remember(scanner.data(), previousEnd, valueStart);
    return valueStart;
  }

  private Name lookUp(byte[] json, int from, int to) {
    int slot = (int) (BytePattern.hash(json, from, to) >>> (Long.SIZE - SLOT_BITS));
    Name name = recentNames[slot];
    if (name == null) {
      name = new Name();
      recentNames[slot] = name;
    }
    if (!name.matches(json, from, to)) {
      Bytes text = JsonStrings.unquote(json, from, to, context.scratch());
      int field = names.exactly(text);
      name.exact = field >= 0;
      if (!name.exact) {
        field = names.inAnyCase(text);
      }
      name.place = places[field < 0 ? readers.length : field];
      name.remember(json, from, to);
    }
    return name;
  }

  /** A name as it was written, with its quotes, and what last came after its value. */
  private static final class Name extends BytePattern {
    Place place = new Place();
    boolean exact;
    final Guess next = new Guess();
  }

  private static final class Place {
    long object;
    int from;
    int to;
    boolean exact;

    /** The last value wins, but a name in another letter case never beats the exact one. */
    void note(long inObject, int valueStart, int valueEnd, boolean exactName) {
      if (exactName || object != inObject || !exact) {
        object = inObject;
        from = valueStart;
        to = valueEnd;
        exact = exactName;
      }
    }
  }

  /** The bytes from one value's end to the next one's start, such as {@code ,"price":}. */
  private static final class Guess extends BytePattern {
    Place place = new Place();
    boolean exact;
    Guess next = this;
  }
}
