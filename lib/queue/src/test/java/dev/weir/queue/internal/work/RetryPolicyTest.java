package dev.weir.queue.internal.work;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.queue.internal.format.Tally;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
  private static final long NOW = 1_000_000;
  private final RetryPolicy policy = new RetryPolicy(5, 10_000, 900_000);

  @Test
  void theBackOffDoublesWithJitterUpToItsLimit() {
    assertThat(IntStream.of(1, 2, 3, 7, 8, 1_000_000).mapToObj(n -> policy.backoffMillis(n, 0)))
        .containsExactly(10_000L, 20_000L, 40_000L, 640_000L, 720_000L, 720_000L);
    assertThat(IntStream.of(1, 2, 8, 1_000_000).mapToObj(n -> policy.backoffMillis(n, 1)))
        .containsExactly(12_500L, 25_000L, 900_000L, 900_000L);
  }

  @Test
  void everyKindOfFailureUsesOneAttemptAndTheLastMakesADeadLetter() {
    for (Outcome failure :
        List.of(
            new Outcome.Failed("x"), new Outcome.Released(ofHours(1)), new Outcome.Orphaned())) {
      assertThat(policy.next(failure, new Tally(3, 0), NOW, 0.5))
          .isInstanceOfSatisfying(
              Next.Again.class, again -> assertThat(again.tally().attempts()).isEqualTo(4));
      assertThat(policy.next(failure, new Tally(4, 0), NOW, 0.5))
          .isInstanceOfSatisfying(
              Next.Dead.class, dead -> assertThat(dead.attempts()).isEqualTo(5));
    }
  }

  @Test
  void aJobThatIsGivenBackKeepsEvenItsLastAttempt() {
    assertThat(policy.next(Outcome.Postponed.GIVEN_BACK, new Tally(4, 2), NOW, 0.5))
        .isEqualTo(new Next.Again(new Tally(4, 2), 0));
  }

  @Test
  void aJobIsSuspectAfterTwoCrashesOrWhenAnotherWouldBeItsEnd() {
    assertThat(Stream.of(new Tally(2, 2), new Tally(4, 1))).allMatch(policy::isSuspect);
    assertThat(Stream.of(new Tally(1, 1), new Tally(4, 0))).noneMatch(policy::isSuspect);
    assertThat(policy.next(new Outcome.Failed("x"), new Tally(2, 2), NOW, 0))
        .isEqualTo(new Next.Again(new Tally(3, 0), NOW + 40_000));
  }
}
