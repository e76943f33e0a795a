#include "fit/restarts/restart_fit.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <vector>

using namespace shardshift;
using namespace shardshift::fit;
using Catch::Approx;

TEST_CASE("the restart's constants are what the published times give") {
  const RestartFit fit = fit_restarts(published_restarts());
  for (const auto member : {&RestartConstants::startup_seconds, &RestartConstants::gpus_exponent,
                            &RestartConstants::save_seconds, &RestartConstants::load_seconds,
                            &RestartConstants::state_exponent, &RestartConstants::reshard_seconds,
                            &RestartConstants::low_factor, &RestartConstants::high_factor}) {
    CHECK(fitted_restart.*member == Approx(fit.constants.*member));
  }
}

TEST_CASE("the restart's fit finds the constants that made its rows") {
  const RestartConstants truth{.startup_seconds = 12,
                               .gpus_exponent = 0.5,
                               .save_seconds = 90,
                               .load_seconds = 40,
                               .state_exponent = 0.6,
                               .reshard_seconds = 10};
  std::vector<PublishedRestart> rows(published_restarts().begin(), published_restarts().end());
  for (PublishedRestart& row : rows) {
    row.seconds = predicted_time(truth, row).value;
  }
  const RestartConstants found = fit_restarts(rows).constants;
  CHECK(found.startup_seconds == Approx(12).epsilon(0.02));
  CHECK(found.gpus_exponent == Approx(0.5).epsilon(0.02));
  CHECK(found.load_seconds == Approx(40).epsilon(0.02));
  CHECK(found.state_exponent == Approx(0.6).epsilon(0.02));
}

TEST_CASE("a fitted restart grows with the job, and a measured one replaces it") {
  SwitchSettings settings{.method = SwitchMethod::fitted};
  const auto whole = [&](double terabytes, int gpus) {
    return restart_time(settings, Bytes{terabytes * 1e12}, gpus).total(true, true).value;
  };
  CHECK(whole(0.1, 4096) > 2 * whole(0.1, 8));
  CHECK(whole(6, 512) > whole(0.1, 512));
  settings.measured_restart = Seconds{431};
  CHECK(whole(6, 512) == 431);
}
