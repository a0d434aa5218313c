package dev.weir.sql.internal.bind;

import static dev.weir.columnar.internal.function.Expressions.cast;
import static dev.weir.columnar.internal.function.Expressions.literal;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.function.Expressions;
import dev.weir.core.WeirException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.util.BitString;

/** The parser's literals as the engine's. */
final class Literals {
  private Literals() {}

  static Expr bind(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral number) {
      return literal(number(number));
    } else if (literal instanceof SqlCharStringLiteral) {
      return literal(literal.getValueAs(String.class));
    } else if (literal instanceof SqlBinaryStringLiteral) {
      return literal(bytes(literal.getValueAs(BitString.class)));
    } else if (literal instanceof SqlUnknownLiteral time) {
      return time(time.tag, time.getValue());
    } else if (literal instanceof SqlIntervalLiteral) {
      throw Interval.misplaced();
    }
    return literal.getValue() == null
        ? Expressions.nullOf(DataType.STRING)
        : literal(literal.booleanValue());
  }

  private static Object number(SqlNumericLiteral number) {
    BigDecimal value = number.getValueAs(BigDecimal.class);
    if (!number.isExact()) {
      if (Double.isInfinite(value.doubleValue())) {
        throw new WeirException("This number is too large for a DOUBLE.");
      }
      return value.doubleValue();
    }
    BigInteger whole = value.unscaledValue();
    if (value.scale() != 0 || whole.bitLength() >= Long.SIZE) {
      return value;
    } else if (whole.bitLength() >= Integer.SIZE) {
      return whole.longValue();
    }
    return whole.intValue();
  }

  private static byte[] bytes(BitString bits) {
    if (bits.getBitCount() % Byte.SIZE != 0) {
      throw new WeirException("Bytes take two hexadecimal digits each.");
    }
    return bits.getAsByteArray();
  }

  private static Expr time(String type, String text) {
    if (!type.equals("TIMESTAMP")) {
      return cast(literal(text), type.equals("DATE") ? DataType.DATE : DataType.TIME);
    }
    int precision = text.matches(".*\\.\\d{7}.*") ? 9 : text.matches(".*\\.\\d{4}.*") ? 6 : 3;
    return cast(literal(text), new DataType.Timestamp(precision));
  }
}
