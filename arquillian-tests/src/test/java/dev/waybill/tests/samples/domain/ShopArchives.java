package dev.waybill.tests.samples.domain;

import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The {@link Shop} in its two shapes. */
public final class ShopArchives {
    private ShopArchives() {}

    public static WebArchive war() {
        return ShrinkWrap.create(WebArchive.class, "shop.war").addClasses(Shop.class, Packer.class, Shipper.class);
    }

    /** The MDBs load before the module that defines their queues. */
    public static EnterpriseArchive ear() {
        return ShrinkWrap.create(EnterpriseArchive.class, "shop.ear")
                .addAsModule(ShrinkWrap.create(JavaArchive.class, "beans.jar").addClasses(Packer.class, Shipper.class))
                .addAsModule(ShrinkWrap.create(WebArchive.class, "shop.war").addClass(Shop.class));
    }
}
