package dev.weir.columnar.internal.expression;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a parameter of a function as working space: a holder for the result, or a cache. Each place
 * that calls the function gets an instance of its own, and passes it for every row.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Scratch {}
