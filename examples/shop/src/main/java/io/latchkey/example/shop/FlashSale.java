package io.latchkey.example.shop;

import io.latchkey.spring.Locked;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Sells a limited stock to a crowd. It reads, decides and writes, so without the lock it oversells. */
@RestController
@RequestMapping("/products/{sku}")
class FlashSale {
    record Product(int stock, int sold) {}

    private final JdbcClient database;

    FlashSale(JdbcClient database) {
        this.database = database;
    }

    @PostMapping
    public void offer(@PathVariable String sku, @RequestParam int stock) {
        int added = database.sql("insert into products values (?, ?) on conflict do nothing")
                .params(sku, stock)
                .update();
        if (added == 0) {
            throw new ResponseStatusException(HttpStatus.CONFLICT);
        }
    }

    @PostMapping("/orders")
    @Locked(name = "stock", key = "#sku", condition = Locking.IS_ON)
    @Transactional
    public ResponseEntity<String> buy(@PathVariable String sku) {
        int stock = show(sku).stock();
        if (stock <= 0) {
            return ResponseEntity.status(HttpStatus.GONE).body("sold out");
        }
        database.sql("insert into orders values (?)").param(sku).update();
        database.sql("update products set stock = ? where sku = ?")
                .params(stock - 1, sku)
                .update();
        return ResponseEntity.ok("bought");
    }

    @GetMapping
    public Product show(@PathVariable String sku) {
        return database.sql("select stock, (select count(*) from orders where sku = :sku) as sold"
                        + " from products where sku = :sku")
                .param("sku", sku)
                .query(Product.class)
                .optional()
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
    }
}
