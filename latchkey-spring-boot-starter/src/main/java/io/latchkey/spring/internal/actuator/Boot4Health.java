package io.latchkey.spring.internal.actuator;

import io.latchkey.Latchkey;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** The health indicator, as Boot 4 names its types. */
@ConditionalOnClass(
        name = "org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator")
final class Boot4Health {
    @Bean
    @ConditionalOnEnabledHealthIndicator("latchkey")
    @ConditionalOnMissingBean(name = "latchkeyHealthIndicator")
    HealthIndicator latchkeyHealthIndicator(Latchkey latchkey) {
        return () -> {
            Diagnosis diagnosis = Diagnosis.of(latchkey);
            return Health.status(diagnosis.status())
                    .withDetails(diagnosis.details())
                    .build();
        };
    }
}
