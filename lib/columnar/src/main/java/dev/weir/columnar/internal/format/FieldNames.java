package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.text.Utf8;
import dev.weir.columnar.internal.value.Bytes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds a field's number, or -1, from its name in valid UTF-8, without making a string. */
final class FieldNames {
  private final Map<ByteBuffer, Integer> exact = new HashMap<>();
  private final Map<ByteBuffer, Integer> folded = new HashMap<>();
  private final Bytes foldedName = new Bytes();
  private ByteBuffer probe = ByteBuffer.allocate(0);

  FieldNames(List<String> names, boolean anyCase) {
    for (int field = 0; field < names.size(); field++) {
      Bytes name = Bytes.of(names.get(field));
      exact.putIfAbsent(ByteBuffer.wrap(name.toArray()), field);
      if (anyCase) {
        folded.putIfAbsent(ByteBuffer.wrap(fold(name).toArray()), field);
      }
    }
  }

  int exactly(Bytes name) {
    return find(exact, name);
  }

  int inAnyCase(Bytes name) {
    return folded.isEmpty() ? -1 : find(folded, fold(name));
  }

  private int find(Map<ByteBuffer, Integer> fields, Bytes name) {
    if (probe.capacity() < name.length()) {
      probe = ByteBuffer.allocate(name.array().length);
    }
    Integer field = fields.get(probe.clear().put(name.array(), 0, name.length()).flip());
    return field == null ? -1 : field;
  }

  /** By the rule of {@link String#equalsIgnoreCase}. */
  private Bytes fold(Bytes name) {
    foldedName.clear();
    int at = 0;
    while (at < name.length()) {
      int codePoint = Utf8.codePointAt(name.array(), at, name.length());
      Utf8.append(Character.toLowerCase(Character.toUpperCase(codePoint)), foldedName);
      at += Utf8.length(codePoint);
    }
    return foldedName;
  }
}
