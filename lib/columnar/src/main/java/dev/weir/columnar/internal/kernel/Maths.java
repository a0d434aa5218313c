package dev.weir.columnar.internal.kernel;

/** Functions of doubles. Outside its domain, a function gives NaN or an infinity. */
public final class Maths {
  private Maths() {}

  @SqlFunction("SIGN")
  public static int sign(double value) {
    return (int) Math.signum(value);
  }

  @SqlFunction({"POWER", "POW"})
  public static double power(double base, double exponent) {
    return Math.pow(base, exponent);
  }

  @SqlFunction("PI")
  public static double pi() {
    return Math.PI;
  }

  @SqlFunction({"LN", "LOG"})
  public static double ln(double value) {
    return Math.log(value);
  }

  @SqlFunction("LOG")
  public static double log(double base, double value) {
    return Math.log(value) / Math.log(base);
  }

  @SqlFunction("LOG2")
  public static double log2(double value) {
    return log(2, value);
  }
}
