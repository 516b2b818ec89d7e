package io.latchkey.examples.legacy;

/**
 * What was seen in one situation.
 *
 * @param harm what can go wrong in it
 */
record Finding(String situation, String harm, String recipe, boolean harmsRecipe, boolean harmsLatchkey) {
    String describe() {
        return "%s%n  %s%n    %-12s %s%n    %-12s %s%n"
                .formatted(situation, harm, recipe, answer(harmsRecipe), "Latchkey", answer(harmsLatchkey));
    }

    private static String answer(boolean isHarmed) {
        return isHarmed ? "YES" : "no";
    }
}
