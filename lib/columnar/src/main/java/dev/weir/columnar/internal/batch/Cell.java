package dev.weir.columnar.internal.batch;

/** A reusable pointer to one value of a column. Expressions pass nested values so, uncopied. */
public final class Cell {
  @SuppressWarnings("NullAway.Init") // A cell is always pointed before it is read.
  private Column column;

  private int row;

  public Cell pointAt(Column column, int row) {
    this.column = column;
    this.row = row;
    return this;
  }

  public Column column() {
    return column;
  }

  public int row() {
    return row;
  }
}
