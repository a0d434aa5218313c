package dev.weir.columnar.internal.kernel;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a static method a function under these names. Its Java types give its signature: {@code
 * Bytes} is STRING, {@code long} is BIGINT, and so on. Overloads differ in their number of
 * operands.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlFunction {
  String[] value();
}
