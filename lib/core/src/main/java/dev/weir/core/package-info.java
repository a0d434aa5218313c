/** Connection settings, errors and topics, shared by every Weir library. */
@NullMarked
package dev.weir.core;

import org.jspecify.annotations.NullMarked;
