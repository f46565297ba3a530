#include "analysis/classify.h"
#include "text/pattern.h"

namespace tcid::analysis {

const std::vector<config::Rule<SkipReason>>& BuiltInSkipRules() {
  using text::Pattern;
  static const std::vector<config::Rule<SkipReason>> kRules{
      // A "slow tokenizer" is a kind of tokenizer, and says nothing about time.
      {Pattern(R"(\bslow (\w+ )?(tokenizer|processor)|\bslow(/| and | or )fast)"), SkipReason::kModel},
      // The test takes too long for this run.
      {Pattern(R"(\bslow\b|run_?-?slow|with_slow|too long|long[- ]running|nightly (test|run|only)|expensive)"
               R"(|time[- ]consuming|\b(short|quick|fast) mode|\btakes? (\S+ ){0,4}(minutes|mins?|hours?|time)\b)"
               R"(|too (big|large) (for|to))"),
       SkipReason::kSlow},
      // A package is plainly absent, whatever its name holds.
      {Pattern(R"(\binstall(ed|ation)?\b|(could not|cannot|can't|unable to|failed to) import|no module named)"
               R"(|importorskip|importerror)"),
       SkipReason::kPackage},
      // The model is the subject, so a device that is named later is only a detail.
      {Pattern(R"(^(this |the )?(model|architecture|tokenizer|processor)s? (does|do|is|has|can))"), SkipReason::kModel},

      // A kind of device, or its maker or toolkit.
      {Pattern(R"((\b|_)(cuda|gpus?|multi-?gpus?|[txnh]pus?|ipu|mlu|musa|mtia|mps|metal|rocm|hip|sycl|vulkan|opencl)"
               R"(|accelerators?|devices?|hardware|nvidia|amd|gaudi\d?|ascend|neuron(core)?|trainium|fpga|boards?)"
               R"(|cudnn|nccl|nvlink|infiniband|rdma)(\b|_))"),
       SkipReason::kHardware},
      // A generation of device, or an instruction set.
      {Pattern(R"((\b|_)(volta|turing|ampere|hopper|blackwell|[abhv][12]00|mi\d{3}x?|gfx\w+|sm_?\d{2,3}\w?)"
               R"(|avx\w*|sse\d|amx|neon|arm(64)?|aarch64|x86(_64)?|s390x?|ppc\w*|powerpc|risc-?v)(\b|_))"
               R"(|(compute|minimum) capabilit|apple silicon)"
               R"(|\b(32|64)[- ]bit (platform|system|machine)|(big|little)[- ]endian)"),
       SkipReason::kHardware},
      // The CPU as the place where the test runs.
      {Pattern(R"(\b(on|for|requires?|needs?|only|supports?) (a |the )?cpu\b|\bcpu[- ](only|backend)|^cpu\b)"),
       SkipReason::kHardware},
      // The machine is too small.
      {Pattern(R"(\d ?gi?b\b|(enough|insufficient|much|more|out of) (free )?(memory|ram)\b|\b(vram|oom)\b)"
               R"(|\b(\d+|two|four|multiple|more|enough) (nodes|cores|cpus|chips|ranks)\b|multi-?node|world.size)"),
       SkipReason::kHardware},

      // The test or the code is known to be faulty.
      {Pattern(R"(flak(y|ey|iness)|\b(broken|fixme|todo|bugs?|buggy|unstable|hangs?|segfaults?|crash(es|ing)?)\b)"
               R"(|non-?deterministic|known (issue|failure)|/issues/\d|\b(fix (me|this|later)|be fixed|investigat))"),
       SkipReason::kOther},
      // Another test covers it.
      {Pattern(R"(\b(redundant|duplicate[sd]?)\b|(tested|covered) (in|by|elsewhere|already)|already (tested|covered))"),
       SkipReason::kOther},
      // The test needs a system, a service or an option, and not a package.
      {Pattern(R"(\b(windows|win32|linux|mac ?os|osx|darwin|posix|unix|freebsd|internet|credentials?|api.key)\b)"
               R"(|\b(requires?|needs?) (a |an |the )?(network|root|token)\b|network (access|connection)|as root)"
               R"(|^no network)"
               R"(|environment variable|\benv var|data files?\b|(^|\s)--\w)"),
       SkipReason::kOther},
      // A package has the wrong version, or was built without a part.
      {Pattern(R"([a-z] ?[<>]=? ?v?\d+\.\d|\bversions?\b.*\d\.\d|\d\.\d+(\+| or (higher|later|newer|above)))"
               R"(|\b(newer|older|recent|latest|minimum) (\S+ )?version|too old|(compiled|built) with(out)?\b)"),
       SkipReason::kPackage},
      // The usual wordings of a decorator that looks for a package.
      {Pattern(
           R"(^((this )?(test )?(requires?|needs?)|no) \S+$|^(this )?test requires |\b(library|package)\b.*\brequired)"
           R"(|^(\S+ ){1,3}(is |are )?(required|(not |un)available|not found)(\W*$|,| for th| to run))"),
       SkipReason::kPackage},

      // The reason speaks of the model, of one of its parts, or of what it takes and returns.
      {Pattern(R"((model|architecture|tokenizer|processor|backbone|encoder|decoder|\bvlm|\bllm|\bmoe)s?\b)"
               R"(|embed(s|dings?)\b|\b(attentions?|attn|layers?)\b|hidden.states|input_ids|pixel_values|logits)"
               R"(|past.key.values|_token_id|attention_mask|\bvocab|\b(generative|multimodal)\b)"
               R"(|(text|image|audio|video)-only)"),
       SkipReason::kModel},
      // Something lacks a feature. With no device or package named, it is the thing under test.
      {Pattern(R"(\w (does ?not|doesn't|do not|don't|cannot|can not|can't|won't) (yet |currently )?\w)"
               R"(|\w (has|have|uses?) no\b|\w (only|always) (supports?|uses?|works?|returns?|has|accepts?)\b)"
               R"(|not (yet |currently )?(applicable|supported|used|compatible|relevant)|unsupported|incompatible)"
               R"(|\bis not (yet )?implemented)"
               R"(|\bis (not an?|not set|none|false)\b|set to `?false)"),
       SkipReason::kModel},
      // Something else is missing, and that is most often a package.
      {Pattern(R"(\b(requires?|required|needs?|needed|missing)\b|(not |un)available|not found|\bversion\b)"),
       SkipReason::kPackage},
  };
  return kRules;
}

}  // namespace tcid::analysis
