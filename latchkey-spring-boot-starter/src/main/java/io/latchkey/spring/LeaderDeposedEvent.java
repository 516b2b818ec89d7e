package io.latchkey.spring;

/**
 * Published once after each {@link LeaderElectedEvent}, when the term is lost or the application stops. Unless this process
 * is paused, listeners get a tenth of the lease to stop the leader's work before another instance is elected.
 *
 * @param election the election's name
 */
public record LeaderDeposedEvent(String election) {}
