package dev.weir.tools.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.weir.core.WeirException;
import dev.weir.core.internal.FileErrors;
import dev.weir.core.internal.NearNames;
import dev.weir.core.internal.Sizes;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/** Reads a CSV of offsets. A row that is not plainly an offset stops it: none is ever skipped. */
public final class OffsetRows {
  private static final int LARGEST_FILE_BYTES = 16 << 20;
  private static final List<String> OF_ONE_GROUP = List.of("topic", "partition", "offset");
  private static final List<String> OF_SEVERAL = List.of("group", "topic", "partition", "offset");

  /** Only a group's name can hold a separator, and the partition's number comes after that. */
  private static final Pattern SEPARATOR = Pattern.compile("([,;\t|]) *\"?\\d+\"? *\\1");

  private final Path file;
  private final String group;
  private final Map<TopicPartition, Long> offsets = new HashMap<>();
  private final Set<String> otherGroups = new HashSet<>();
  private List<String> columns = List.of();
  private long line;

  private OffsetRows(Path file, String group) {
    this.file = file;
    this.group = group;
  }

  public static Map<TopicPartition, Long> read(Path file, String group) {
    var rows = new OffsetRows(file, group);
    try {
      rows.parse(textOf(file));
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    } catch (CsvParseException e) {
      throw new WeirException(
          "%s is not CSV after line %s. Check its quotes.".formatted(file, rows.line), e);
    }
    if (rows.offsets.isEmpty()) {
      throw new WeirException(
          "%s has no offsets for group '%s'.%s Each line is topic,partition,offset, as --export writes it."
              .formatted(file, group, NearNames.suggestion(group, rows.otherGroups)));
    }
    return rows.offsets;
  }

  private void parse(String text) throws IOException {
    Matcher separator = SEPARATOR.matcher(text);
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator(separator.find() ? separator.group(1).charAt(0) : ',')
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .ofCsvRecord(text)) {
      for (CsvRecord record : reader) {
        line = record.getStartingLineNumber();
        var cells = new ArrayList<>(record.getFields().stream().map(String::strip).toList());
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
          cells.remove(cells.size() - 1);
        }
        if (!cells.isEmpty()) {
          take(cells);
        }
      }
    }
  }

  private void take(List<String> cells) {
    List<String> names = cells.stream().map(cell -> cell.toLowerCase(Locale.ROOT)).toList();
    if (names.containsAll(OF_ONE_GROUP)) {
      columns = names;
      return;
    }
    if (columns.isEmpty()) {
      columns = cells.size() == OF_SEVERAL.size() ? OF_SEVERAL : OF_ONE_GROUP;
    }
    if (cells.size() != columns.size()) {
      throw bad("expected %s values, found %s".formatted(columns.size(), cells.size()));
    }
    String topic = cells.get(columns.indexOf("topic"));
    if (!topic.matches("[\\w.-]{1,249}")) {
      throw bad("'%s' is not a topic's name".formatted(shortened(topic)));
    }
    var partition = new TopicPartition(topic, (int) number(cells, "partition", Integer.SIZE));
    long offset = number(cells, "offset", Long.SIZE);
    String owner = columns.contains("group") ? cells.get(columns.indexOf("group")) : group.strip();
    if (!owner.equals(group.strip())) {
      otherGroups.add(owner);
      return;
    }
    Long earlier = offsets.put(partition, offset);
    if (earlier != null && earlier != offset) {
      throw new WeirException(
          "%s, line %s: %s:%s has the offset %s here and %s on an earlier line. Keep one."
              .formatted(file, line, topic, partition.partition(), offset, earlier));
    }
  }

  /** A spreadsheet's 1.23E+11 has lost digits, and 1.234 may be either of two numbers. */
  private long number(List<String> cells, String column, int bits) {
    String cell = cells.get(columns.indexOf(column));
    if (!cell.matches("\\d{1,19}") || new BigInteger(cell).bitLength() >= bits) {
      throw bad(
          "the %s '%s' is not a whole number in plain digits".formatted(column, shortened(cell)));
    }
    return Long.parseLong(cell);
  }

  private WeirException bad(String problem) {
    return new WeirException(
        "%s, line %s: %s. Each line is %s."
            .formatted(file, line, problem, String.join(",", columns)));
  }

  private static String shortened(String cell) {
    return cell.length() > 60 ? cell.substring(0, 60) + "..." : cell;
  }

  private static String textOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE_BYTES + 1);
      if (bytes.length > LARGEST_FILE_BYTES) {
        throw new WeirException(
            "%s is larger than %s, which is too much for a file of offsets. Check the path."
                .formatted(file, Sizes.format(LARGEST_FILE_BYTES)));
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replace("\uFEFF", "");
    }
  }
}
