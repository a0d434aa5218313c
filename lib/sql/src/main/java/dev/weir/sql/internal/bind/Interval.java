package dev.weir.sql.internal.bind;

import dev.weir.core.WeirException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;

/**
 * A constant INTERVAL. The engine has no such type, so it becomes a count of one unit.
 *
 * @param unit as TIMESTAMPADD names it
 */
record Interval(long count, TimeUnit unit) {
  private static final List<TimeUnit> CLOCK =
      List.of(TimeUnit.DAY, TimeUnit.HOUR, TimeUnit.MINUTE, TimeUnit.SECOND);
  private static final List<TimeUnit> CALENDAR = List.of(TimeUnit.YEAR, TimeUnit.MONTH);

  static WeirException misplaced() {
    return new WeirException(
        "An INTERVAL can only be added to a time, taken from one, or size a window."
            + " For the distance between two times, use TIMESTAMPDIFF.");
  }

  static Interval of(SqlNode node) {
    if (node instanceof SqlIntervalLiteral literal) {
      var value = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
      return parse(value.getIntervalLiteral().strip(), value.getIntervalQualifier())
          .times(value.getSign());
    } else if (node.getKind() == SqlKind.MINUS_PREFIX) {
      return of(Calls.operand(node, 0)).times(-1);
    } else if (node.getKind() == SqlKind.INTERVAL
        && ((SqlCall) node).operand(0) instanceof SqlNumericLiteral number) {
      return parse(number.toValue(), ((SqlCall) node).operand(1));
    }
    throw new WeirException("Expected an interval here, such as INTERVAL '10' MINUTE.");
  }

  Duration duration() {
    if (unit.yearMonth) {
      throw new WeirException(
          "A window has a fixed length, and months differ. Use GROUP BY FLOOR(time TO %s)."
              .formatted(unit));
    }
    try {
      BigDecimal millis = unit.multiplier.multiply(BigDecimal.valueOf(count));
      return Duration.ofMillis(millis.longValueExact());
    } catch (ArithmeticException e) {
      throw new WeirException("A window lasts from 1 ms to 100 years, in whole milliseconds.", e);
    }
  }

  private Interval times(int sign) {
    return new Interval(count * sign, unit);
  }

  private static Interval parse(String text, SqlIntervalQualifier qualifier) {
    TimeUnit first = qualifier.getStartUnit();
    TimeUnit last = Objects.requireNonNullElse(qualifier.getEndUnit(), first);
    List<TimeUnit> scale = first.yearMonth ? CALENDAR : CLOCK;
    List<TimeUnit> units =
        first == last
            ? List.of(first)
            : scale.subList(scale.indexOf(first), scale.indexOf(last) + 1);
    String fraction = last == TimeUnit.SECOND ? "(\\.\\d{1,9})?" : "";
    if (!text.matches("[+-]?\\d{1,18}" + "[ :-]\\d{1,2}".repeat(units.size() - 1) + fraction)) {
      throw new WeirException(
          "'%s' is not an interval of %s. Write it like INTERVAL '90' MINUTE, '1.5' SECOND or '1:30' HOUR TO MINUTE."
              .formatted(text, first == last ? first : first + " TO " + last));
    }
    String[] parts = text.replaceFirst("^[+-]", "").split("[ :-]", -1);
    BigDecimal total = BigDecimal.ZERO;
    for (int i = 0; i < parts.length; i++) {
      total = total.add(new BigDecimal(parts[i]).multiply(units.get(i).multiplier));
    }
    return counted(text.startsWith("-") ? total.negate() : total, last);
  }

  /** A fraction of a second takes the coarsest unit that holds it. */
  private static Interval counted(BigDecimal total, TimeUnit written) {
    for (TimeUnit unit :
        List.of(written, TimeUnit.MILLISECOND, TimeUnit.MICROSECOND, TimeUnit.NANOSECOND)) {
      BigDecimal[] count = total.divideAndRemainder(unit.multiplier);
      if (count[1].signum() == 0 && count[0].toBigInteger().bitLength() < Long.SIZE) {
        return new Interval(count[0].longValue(), unit);
      }
    }
    throw new WeirException("This interval is too long.");
  }
}
