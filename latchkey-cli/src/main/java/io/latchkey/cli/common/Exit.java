package io.latchkey.cli.common;

/** The exit codes. Those from 64 to 78 follow sysexits.h, and the last two follow the shell. */
public enum Exit {
    OK(0, "Success."),
    NO(1, "A check failed, there was nothing to release, or you declined."),
    USAGE(64, "An argument or a setting is wrong."),
    UNAVAILABLE(69, "Redis is unreachable or recovering."),
    INTERNAL(70, "Latchkey itself failed."),
    BUSY(75, "Someone else holds the lock."),
    LOST(76, "The lease was lost while the command ran."),
    REFUSED(78, "Redis refused the login, a command or the settings."),
    NOT_EXECUTABLE(126, "The command could not be started."),
    NOT_FOUND(127, "The command was not found.");

    private final int code;
    private final String meaning;

    Exit(int code, String meaning) {
        this.code = code;
        this.meaning = meaning;
    }

    public int code() {
        return code;
    }

    public String meaning() {
        return meaning;
    }
}
