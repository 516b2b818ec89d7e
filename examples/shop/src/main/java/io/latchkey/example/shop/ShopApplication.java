package io.latchkey.example.shop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.core.env.Environment;

/** One instance of the shop. */
@SpringBootApplication(proxyBeanMethods = false)
public class ShopApplication {
    static final String READY = "Listening on port ";

    public static void main(String[] args) {
        Environment environment =
                SpringApplication.run(ShopApplication.class, args).getEnvironment();
        System.out.println(READY + environment.getProperty("local.server.port"));
    }
}
