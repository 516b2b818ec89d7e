package io.latchkey;

/** What a name is used for. Each kind has names of its own: a lock and a job of one name do not affect each other. */
public enum Kind {
    /** Plain, fair, read-write and multi locks, which share their names. */
    LOCK,
    /** Semaphores. */
    SEMAPHORE,
    /** Leader elections. */
    ELECTION,
    /** Jobs. */
    JOB,
    /** The machine numbers of time-ordered ids. */
    MACHINE
}
