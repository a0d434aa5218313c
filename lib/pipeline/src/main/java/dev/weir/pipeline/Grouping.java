package dev.weir.pipeline;

import static dev.weir.pipeline.Expression.col;

import dev.weir.columnar.internal.aggregate.AggregateCall;
import dev.weir.columnar.internal.function.TumblingWindow;
import dev.weir.pipeline.internal.plan.Plan;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A flow's rows in groups, waiting for what to compute from each. It is immutable. */
public final class Grouping {
  private static final List<Plan.Bound> BOUNDS = List.of(Plan.Bound.START, Plan.Bound.END);

  private final Flow flow;
  private final List<Expression> keys;
  private final String eventTime;
  private final @Nullable TumblingWindow window;

  Grouping(Flow flow, List<Expression> keys, String eventTime, @Nullable TumblingWindow window) {
    this.flow = flow;
    this.keys = keys;
    this.eventTime = eventTime;
    this.window = window;
  }

  /** Also groups by back-to-back windows of the flow's event time, counted from 1970 in UTC. */
  public Grouping tumble(Duration size) {
    return tumble(size, ZoneOffset.UTC);
  }

  /** As {@link #tumble(Duration)}, for whole days that start at midnight in a zone. */
  public Grouping tumble(Duration size, ZoneId zone) {
    return new Grouping(flow, keys, eventTime, TumblingWindow.of(size, Duration.ZERO, zone));
  }

  /**
   * One row for each group: {@code window_start} and {@code window_end} if there are windows, then
   * the keys, then these aggregates.
   */
  public Flow aggregate(Aggregate... aggregates) {
    List<Aggregate> wanted = List.of(aggregates);
    return flow.then(plan -> aggregate(plan, wanted), false);
  }

  private Plan aggregate(Plan input, List<Aggregate> aggregates) {
    // Keys and arguments come first, so that the window's columns hide none of the input's.
    var arguments = new Projection(input);
    List<Integer> keyColumns = new ArrayList<>(keys.stream().map(arguments::add).toList());
    List<AggregateCall> calls =
        aggregates.stream().map(aggregate -> aggregate.bind(arguments)).toList();
    if (window == null) {
      return new Plan.Aggregate(arguments.build(), keyColumns, calls);
    }
    int time = arguments.add(col(eventTime));
    keyColumns.addAll(0, List.of(time + 1, time + 2));
    return new Plan.Aggregate(
        new Plan.Tumble(arguments.build(), time, window, BOUNDS), keyColumns, calls);
  }
}
