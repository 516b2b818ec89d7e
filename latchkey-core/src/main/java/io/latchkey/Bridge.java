package io.latchkey;

/**
 * Makes a client's locks also exclude those of an older library, during a rolling deploy. Get one from
 * {@code latchkey-migration}, and give it to {@link LatchkeyBuilder#bridge}.
 *
 * <p>Not to be implemented outside Latchkey.
 */
public interface Bridge {}
