//! The parent's side: start the child, listen, and kill it at the limit.

use std::borrow::Cow;
use std::io::{self, BufReader, BufWriter, Read};
use std::ops::ControlFlow;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use gridproof_program::{Limit, Program, Request, Unfinished};

use super::wire::{self, Ending, Message, Question, Report, Task};
use super::{ADDRESS_SPACE, Isolated, WORKER_COMMAND};
use crate::supervisor::{Signal, Supervised, excerpt};

const POLL: Duration = Duration::from_millis(10);
/// How long a child has to send its statistics and last solution once it is told to stop.
const GRACE: Duration = Duration::from_millis(150);

type Listener<'a> = dyn FnMut(Report) -> ControlFlow<()> + 'a;

pub(super) fn ask(
    isolated: &Isolated,
    program: &Program,
    question: Question,
    request: &Request<'_>,
    hear: &mut Listener<'_>,
) -> Result<Ending, Unfinished> {
    if request.should_stop() {
        return Err(Unfinished::Stopped(Limit::Time));
    }
    // The child has an address space of its own, of which it reserves more than it uses.
    let request = &request.with_memory_limit(request.memory_limit.min(*ADDRESS_SPACE / 2));
    let Request { memory_limit, threads, seed, sufficient_bound, will_count, .. } = *request;
    let (engine, program) = (Cow::Borrowed(isolated.engine.name()), Cow::Borrowed(program));
    let checkpoints = request.checkpoints.map(|path| path.as_os_str().as_encoded_bytes().to_vec());
    let task = Task {
        engine,
        checkpoints,
        sufficient_bound,
        will_count,
        question,
        memory_limit,
        threads,
        seed,
        program,
        start: request.start.map(Cow::Borrowed),
    };
    std::thread::scope(|scope| {
        // The child is dropped before the scope ends, which closes the pipes that its threads wait on.
        let mut child = start(&isolated.executable)
            .map_err(|cause| Unfinished::Failed(format!("its process did not start: {cause}")))?;
        let pipe = "all three are piped";
        let mut input = BufWriter::new(child.process.stdin.take().expect(pipe));
        let mut output = BufReader::new(child.process.stdout.take().expect(pipe));
        let mut errors = child.process.stderr.take().expect(pipe);

        let (keep_going, told_to_stop) = mpsc::channel::<()>();
        scope.spawn(move || {
            wire::send(&(wire::VERSION, task), &mut input) && told_to_stop.recv().is_ok()
        });
        let (forward, messages) = mpsc::sync_channel(16);
        scope.spawn(move || {
            std::iter::from_fn(|| wire::receive(&mut output)).try_for_each(|m| forward.send(m).ok())
        });
        let complaint = scope.spawn(move || {
            let mut bytes = Vec::new();
            let _ = errors.read_to_end(&mut bytes);
            excerpt(&bytes)
        });

        listen(&child, &messages, keep_going, request, hear).unwrap_or_else(|| {
            let status = child
                .finish()
                .map_or_else(|cause| cause.to_string(), |(status, _)| status.to_string());
            let complaint = complaint.join().unwrap_or_default();
            let cause = format!("its process died ({status}) {complaint}");
            Err(Unfinished::Failed(cause.trim_end().to_owned()))
        })
    })
}

fn start(executable: &Path) -> io::Result<Supervised> {
    let mut command = Command::new(executable);
    command.arg0("gridproof").arg(WORKER_COMMAND);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Supervised::start(&mut command, Signal::KILL)
}

/// `None` if the child went silent before it had ended.
fn listen(
    child: &Supervised,
    messages: &Receiver<Message>,
    keep_going: Sender<()>,
    request: &Request<'_>,
    hear: &mut Listener<'_>,
) -> Option<Result<Ending, Unfinished>> {
    let mut keep_going = Some(keep_going);
    let mut next_look = Instant::now() + POLL;
    loop {
        match messages.recv_timeout(POLL) {
            Ok(Message::End(ending)) => return Some(ending),
            Ok(Message::Report(report)) => {
                if hear(report).is_break() {
                    return Some(Ok(Ending::Listed));
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if keep_going.is_some() => return None,
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if Instant::now() < next_look {
            continue;
        }
        if keep_going.is_none() {
            break;
        }
        next_look = Instant::now() + POLL;
        if request.should_stop() {
            (keep_going, next_look) = (None, Instant::now() + GRACE);
        } else if child.resident_bytes() > request.memory_limit as u64 {
            return Some(Err(Unfinished::Stopped(Limit::Memory)));
        }
    }
    Some(Err(Unfinished::Stopped(Limit::Time)))
}
