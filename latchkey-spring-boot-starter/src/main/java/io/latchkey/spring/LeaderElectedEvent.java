package io.latchkey.spring;

/**
 * Published when this instance wins one of {@code latchkey.elections}. Listeners must return promptly, so start the leader's
 * work on another thread. If one throws, the instance steps down.
 *
 * @param election the election's name
 * @param token the term's fencing token
 */
public record LeaderElectedEvent(String election, long token) {}
