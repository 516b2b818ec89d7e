package io.latchkey.spring.internal.aop;

import io.latchkey.Job;
import io.latchkey.Latchkey;
import io.latchkey.spring.LockedJob;
import io.latchkey.spring.internal.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A {@link LockedJob} annotation, checked and parsed. */
record JobMethod(
        String name,
        Shape shape,
        WhenBusy whenBusy,
        Duration atLeastFor,
        @Nullable Duration atMostFor,
        @Nullable Duration period)
        implements GuardedMethod {

    static JobMethod of(Declaration<LockedJob> declaration) {
        LockedJob job = declaration.annotation();
        String atLeastFor = declaration.text(job.lockAtLeastFor());
        return new JobMethod(
                declaration.requiredName(job.name()),
                Shape.of(declaration.method()),
                WhenBusy.skip(declaration.method()),
                atLeastFor.isEmpty() ? Duration.ZERO : Durations.parse("lockAtLeastFor", atLeastFor),
                declaration.limit("lockAtMostFor", job.lockAtMostFor()),
                declaration.limit("oncePer", job.oncePer()));
    }

    @Override
    public Gate gate(Latchkey latchkey, @Nullable Object[] arguments) {
        Job job = latchkey.job(name).atLeastFor(atLeastFor);
        if (atMostFor != null) {
            job = job.atMostFor(atMostFor);
        }
        return new JobGate(period == null ? job : job.oncePer(period));
    }
}
