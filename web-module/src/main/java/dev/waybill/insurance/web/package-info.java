/** How the web application is put together in a server. */
@NullMarked
package dev.waybill.insurance.web;

import org.jspecify.annotations.NullMarked;
