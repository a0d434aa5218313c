/** Records as bytes, and rows as Arrow columns. */
@NullMarked
package dev.weir.columnar.internal.batch;

import org.jspecify.annotations.NullMarked;
