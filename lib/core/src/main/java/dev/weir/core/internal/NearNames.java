package dev.weir.core.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Finds what a user probably meant by a name that does not exist. */
public final class NearNames {
  private static final int MOST_SUGGESTIONS = 3;
  private static final int LONGEST_COMPARED = 256;

  private NearNames() {}

  /** The few known names that are close to the wrong one, closest first. */
  public static List<String> of(String wrong, Collection<String> known) {
    record Candidate(String name, int distance) {}
    String typed = folded(wrong);
    int tolerance = Math.max(1, typed.length() / 3);
    return known.stream()
        .distinct()
        .map(name -> new Candidate(name, distance(typed, folded(name))))
        .filter(near -> near.distance() <= tolerance || oneHoldsOther(typed, folded(near.name())))
        .sorted(Comparator.comparingInt(Candidate::distance).thenComparing(Candidate::name))
        .limit(MOST_SUGGESTIONS)
        .map(Candidate::name)
        .toList();
  }

  /** A sentence to append to an error, with a space in front, or nothing if no name is close. */
  public static String suggestion(String wrong, Collection<String> known) {
    List<String> near = of(wrong, known);
    return near.isEmpty() ? "" : " Did you mean '" + String.join("' or '", near) + "'?";
  }

  private static String folded(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
  }

  private static boolean oneHoldsOther(String a, String b) {
    return Math.min(a.length(), b.length()) >= 3 && (a.contains(b) || b.contains(a));
  }

  /** Edit distance in which swapping two neighbours, the commonest typo, costs one. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
