/** Turns expressions into one loop of Java code, with Janino. */
@NullMarked
package dev.weir.columnar.internal.compile;

import org.jspecify.annotations.NullMarked;
