#include "io/scenario/control_json.hpp"

#include "domain/limits.hpp"

namespace shardshift {
namespace {

constexpr auto any_stall = number_in(0, limits::stall_seconds);

// clang-format off
constexpr auto switch_rows = rows_of<SwitchSettings>({
    {"method", kept_in<&SwitchSettings::method>, one_of(switch_method_names),
     {"Switch method",
      "A stated time, a restart from stated parts, resharding GPU to GPU, or a restart fitted on "
      "published times.", "",
      "`restart`; `fixed` beside `seconds` or under the teaching formula"}},
    {"seconds", kept_in<&SwitchSettings::fixed>, any_stall,
     {"Switch time", "`fixed`: the whole cost.", "s"}},
    {"startup_seconds", kept_in<&SwitchSettings::startup>, any_stall,
     {"Start-up time", "`restart`: launching the job.", "s"}},
    {"storage_gb_per_s", kept_in<&SwitchSettings::storage_bandwidth>,
     number_in(1e-3, 1e6, gbyte_per_s(1).value),
     {"Storage bandwidth",
      "`restart`, and `reshard` after a failure: the checkpoint store's rate for the whole job.",
      "GB/s"}},
    {"resharded_load_factor", kept_in<&SwitchSettings::resharded_load_factor>, number_in(1, 1000),
     {"Resharded load",
      "`restart`: how many times longer a checkpoint takes to load into another layout."}},
    {"regroup_seconds", kept_in<&SwitchSettings::regroup>, any_stall,
     {"Regroup time", "`reshard`: forming the new NCCL process groups.", "s"}},
    {"restart_seconds", kept_in<&SwitchSettings::measured_restart>, any_stall,
     {"Restart time", "`fitted`: a whole restart as you measured it, in the place of the fit.", "s",
      "the fit"}},
});

constexpr auto fault_rows = rows_of<Fault>({
    {"kind", kept_in<&Fault::kind>, one_of(fault_kind_names),
     {"Hidden fault", "The kind of time that is slower than predicted."}},
    {"factor", kept_in<&Fault::factor>, number_in(1, 50),
     {"Times slower", "How many times longer it takes."}},
});
constexpr FieldTable<Fault> fault_fields{"Fault", fault_rows};

constexpr auto controller_rows = rows_of<ControllerSettings>({
    {"noise", kept_in<&ControllerSettings::noise>, number_in(0, 1),
     {"Noise", "The relative standard deviation of a throughput estimate.", "fraction"}},
    {"seed", kept_in<&ControllerSettings::seed>, whole_in(0, limits::seed),
     {"Seed", "The seed of the noise."}},
    {"threshold", kept_in<&ControllerSettings::threshold>, number_in(0, 100),
     {"Threshold", "`hysteresis`: the relative gain that counts.", "fraction"}},
    {"dwell_seconds", kept_in<&ControllerSettings::dwell>, number_in(0, limits::phase_seconds),
     {"Dwell time", "`hysteresis`: how long that gain must last.", "s"}},
    {"interval_seconds", kept_in<&ControllerSettings::interval>,
     number_in(1e-3, limits::phase_seconds),
     {"Interval", "The time between decisions, besides those at each change of workload.", "s",
      "10 s, growing to 0.01% of the time gone by, and the dwell with it"}},
    {"fault", kept_in<&ControllerSettings::fault>, object_of(fault_fields),
     {"Hidden fault", "`simulate`: a slowdown that the learning controller has to find."}},
});

constexpr auto price_rows = rows_of<Price>({
    {"per_gpu_hour", kept_in<&Price::per_gpu_hour>, number_in(0, 1e9),
     {"Price", "The price of one GPU for an hour."}},
    {"currency", kept_in<&Price::currency>, text_up_to(limits::name_bytes),
     {"Currency", "The currency's sign or code."}},
});
// clang-format on

}  // namespace

constexpr FieldTable<SwitchSettings> switch_fields{"SwitchSettings", switch_rows};
constexpr FieldTable<ControllerSettings> controller_fields{"ControllerSettings", controller_rows};
constexpr FieldTable<Price> price_fields{"Price", price_rows};

}  // namespace shardshift
