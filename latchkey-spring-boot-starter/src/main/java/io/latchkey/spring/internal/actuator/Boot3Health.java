package io.latchkey.spring.internal.actuator;

import io.latchkey.Latchkey;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** The health indicator, as Boot 3 names its types. */
@ConditionalOnClass(name = "org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator")
final class Boot3Health {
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
