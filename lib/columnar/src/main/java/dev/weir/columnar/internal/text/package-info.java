/** Numbers and times to UTF-8 text and back, with no object for an ordinary value. */
@NullMarked
package dev.weir.columnar.internal.text;

import org.jspecify.annotations.NullMarked;
