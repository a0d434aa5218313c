package dev.weir.pipeline.internal.plan;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.MetadataColumn;
import dev.weir.columnar.internal.format.ValueFormat;
import java.util.ArrayList;
import java.util.List;

/**
 * A topic seen as rows.
 *
 * @param payload the fields of its values, with {@link MetadataColumn} escapes
 */
public record Table(String topic, ValueFormat format, DataType.Row payload) {

  /** The payload's columns, then the metadata columns. */
  public DataType.Row columns() {
    List<DataType.Field> fields = new ArrayList<>(payload.fields());
    for (MetadataColumn metadata : MetadataColumn.values()) {
      fields.add(metadata.field());
    }
    return new DataType.Row(fields);
  }
}
