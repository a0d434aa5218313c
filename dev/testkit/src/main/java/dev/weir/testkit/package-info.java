/** A JUnit extension that gives a test a real Kafka cluster. */
@NullMarked
package dev.weir.testkit;

import org.jspecify.annotations.NullMarked;
