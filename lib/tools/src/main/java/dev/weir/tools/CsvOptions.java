package dev.weir.tools;

import dev.weir.core.WeirException;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/**
 * What a CSV file cannot say about itself. With {@link #DEFAULTS}, a file that could be read in two
 * ways is refused. It is immutable.
 *
 * @param delimiter by default the comma, semicolon, tab or bar that the header uses most
 * @param skipLines how many lines stand above the header
 * @param decimalMark a point or a comma; once it is given, digits may be grouped in thousands
 * @param dateOrder how to read {@code 03/04/2026}, which is then written year first
 * @param textColumns columns that stay text whatever they look like
 * @param nullTexts cells that mean null, as an empty one does
 */
public record CsvOptions(
    Optional<Character> delimiter,
    int skipLines,
    Optional<Character> decimalMark,
    Optional<DateOrder> dateOrder,
    Set<String> textColumns,
    Set<String> nullTexts) {

  public static final CsvOptions DEFAULTS =
      new CsvOptions(Optional.empty(), 0, Optional.empty(), Optional.empty(), Set.of(), Set.of());

  /** Whether the day or the month comes first. */
  public enum DateOrder {
    DMY,
    MDY
  }

  public CsvOptions {
    if (delimiter.filter(mark -> "\"\r\n".indexOf(mark) >= 0).isPresent()) {
      throw new WeirException("A quote or a line break cannot be the delimiter.");
    }
    if (skipLines < 0) {
      throw new WeirException("The number of lines to skip cannot be negative.");
    }
    if (decimalMark.filter(mark -> mark != '.' && mark != ',').isPresent()) {
      throw new WeirException("The decimal mark is '.' or ','.");
    }
    textColumns = Set.copyOf(textColumns);
    nullTexts = Set.copyOf(nullTexts);
  }

  public CsvOptions withDelimiter(char mark) {
    return new CsvOptions(
        Optional.of(mark), skipLines, decimalMark, dateOrder, textColumns, nullTexts);
  }

  public CsvOptions withSkipLines(int lines) {
    return new CsvOptions(delimiter, lines, decimalMark, dateOrder, textColumns, nullTexts);
  }

  public CsvOptions withDecimalMark(char mark) {
    return new CsvOptions(
        delimiter, skipLines, Optional.of(mark), dateOrder, textColumns, nullTexts);
  }

  public CsvOptions withDateOrder(DateOrder order) {
    return new CsvOptions(
        delimiter, skipLines, decimalMark, Optional.of(order), textColumns, nullTexts);
  }

  public CsvOptions withTextColumns(Collection<String> names) {
    return new CsvOptions(
        delimiter, skipLines, decimalMark, dateOrder, Set.copyOf(names), nullTexts);
  }

  public CsvOptions withNullTexts(Collection<String> texts) {
    return new CsvOptions(
        delimiter, skipLines, decimalMark, dateOrder, textColumns, Set.copyOf(texts));
  }
}
