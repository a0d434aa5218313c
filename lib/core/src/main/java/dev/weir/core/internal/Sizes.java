package dev.weir.core.internal;

import dev.weir.core.WeirException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Byte counts as people write and read them. Every unit is a power of 1024. */
public final class Sizes {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) ?(?:([kmgt])(?:i?b)?|b)?");
  private static final List<String> UNITS = List.of("bytes", "KiB", "MiB", "GiB", "TiB");

  private Sizes() {}

  /** Reads {@code 4096}, {@code 64k}, {@code 512MB} or {@code 1.5GiB}. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
      var bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
      if (bytes.toBigInteger().bitLength() < Long.SIZE) {
        return bytes.longValue();
      }
    }
    throw new WeirException("'" + text + "' is not a size. Write it like 64KB, 512MB or 2GB.");
  }

  public static String format(long bytes) {
    int power = 0;
    while (power < UNITS.size() - 1 && bytes >= 1L << (10 * (power + 1))) {
      power++;
    }
    var amount =
        BigDecimal.valueOf(bytes)
            .divide(BigDecimal.valueOf(1L << (10 * power)), 1, RoundingMode.HALF_UP);
    return amount.stripTrailingZeros().toPlainString() + " " + UNITS.get(power);
  }
}
