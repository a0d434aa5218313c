/** From the text of a script to statements, with no knowledge of any topic. */
@NullMarked
package dev.weir.sql.internal.syntax;

import org.jspecify.annotations.NullMarked;
