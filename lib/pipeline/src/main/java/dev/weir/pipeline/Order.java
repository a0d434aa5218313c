package dev.weir.pipeline;

import dev.weir.columnar.internal.operator.SortKey;

/**
 * One key of an ordering, from {@link Expression#asc} or {@link Expression#desc}. It is immutable.
 */
public final class Order {
  private final Expression value;
  private final boolean descending;
  private final boolean nullsFirst;

  Order(Expression value, boolean descending, boolean nullsFirst) {
    this.value = value;
    this.descending = descending;
    this.nullsFirst = nullsFirst;
  }

  public Order nullsFirst() {
    return new Order(value, descending, true);
  }

  public Order nullsLast() {
    return new Order(value, descending, false);
  }

  Expression value() {
    return value;
  }

  SortKey on(int column) {
    return new SortKey(column, descending, nullsFirst);
  }
}
