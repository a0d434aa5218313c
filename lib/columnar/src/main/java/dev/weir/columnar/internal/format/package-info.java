/** The bytes of records to columns and back, and the columns that JSON records imply. */
@NullMarked
package dev.weir.columnar.internal.format;

import org.jspecify.annotations.NullMarked;
