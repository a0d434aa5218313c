package dev.weir.columnar.internal.kernel;

import dev.weir.columnar.internal.expression.Scratch;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;

/** Text as code points, Base64 and digests. */
public final class Encodings {
  private Encodings() {}

  @SqlFunction("ASCII")
  public static int firstCodePoint(Bytes text) {
    return text.length() == 0 ? 0 : text.toString().codePointAt(0);
  }

  @SqlFunction("CHR")
  public static Bytes character(long codePoint, @Scratch Bytes out) {
    if (codePoint < 0 || codePoint > Character.MAX_CODE_POINT) {
      throw new BadValueException(codePoint + " is not the number of a character");
    }
    return out.clear().append(Character.toString((int) codePoint));
  }

  @SqlFunction("TO_BASE64")
  public static Bytes toBase64(Bytes value, @Scratch Bytes out) {
    return out.clear().append(Base64.getEncoder().encodeToString(value.toArray()));
  }

  @SqlFunction("FROM_BASE64")
  public static Bytes fromBase64(Bytes text, @Scratch Bytes out) {
    try {
      byte[] decoded = Base64.getDecoder().decode(text.toArray());
      return out.clear().append(decoded, 0, decoded.length);
    } catch (IllegalArgumentException e) {
      throw new BadValueException(BadValueException.quote(text.toString()) + " is not Base64");
    }
  }

  @SqlFunction("MD5")
  public static Bytes md5(Bytes value, @Scratch Bytes out) {
    return digest("MD5", value, out);
  }

  @SqlFunction("SHA256")
  public static Bytes sha256(Bytes value, @Scratch Bytes out) {
    return digest("SHA-256", value, out);
  }

  private static Bytes digest(String algorithm, Bytes value, Bytes out) {
    try {
      return out.clear()
          .append(
              HexFormat.of()
                  .formatHex(MessageDigest.getInstance(algorithm).digest(value.toArray())));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
