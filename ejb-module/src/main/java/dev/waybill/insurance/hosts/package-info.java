/** How the application talks to the insurer's two legacy hosts. */
@NullMarked
package dev.waybill.insurance.hosts;

import org.jspecify.annotations.NullMarked;
